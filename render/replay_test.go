package render

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

// longGame returns the deal and that many presses of one game of random play.
func longGame(rules engine.Rules, presses int) []Scene {
	for random := rand.New(rand.NewPCG(4, 0)); ; {
		scenes := slices.Collect(randomGame(rules, random, presses+1))
		for i := range scenes {
			scenes[i].Hint = nil
		}
		if len(scenes) > presses {
			return scenes
		}
	}
}

func decodeGIF(t *testing.T, file []byte) *gif.GIF {
	t.Helper()
	film, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return film
}

// shows plays a film as a viewer does, and checks the frames for which there is a scene.
func shows(t *testing.T, r *Renderer, film *gif.GIF, scenes map[int]Scene) {
	t.Helper()
	screen, want := image.NewRGBA(image.Rect(0, 0, film.Config.Width, film.Config.Height)), r.newFrame(replayWidth)
	for i, patch := range film.Image {
		draw.Draw(screen, patch.Rect, patch, patch.Rect.Min, draw.Over)
		scene, checked := scenes[i]
		if !checked {
			continue
		}
		want.draw(scene)
		for at, index := range want.pix {
			if p := screen.Pix[4*at:]; rgb(int(p[0]), int(p[1]), int(p[2])) != want.palette.colours[index] || p[3] != 255 {
				t.Fatalf("frame %d differs from its scene at %d, %d", i, at%replayWidth, at/replayWidth)
			}
		}
	}
}

func TestReplayShowsEachPress(t *testing.T) {
	r := New()
	scenes := longGame(engine.Klondike3(), 30)
	scenes = append(scenes, scenes[30], wonScene()) // a frame that changes nothing, and one that changes all
	film := decodeGIF(t, r.Replay(scenes))
	if len(film.Image) != len(scenes) {
		t.Fatalf("%d frames for %d scenes", len(film.Image), len(scenes))
	}
	byFrame := map[int]Scene{}
	for i, s := range scenes {
		byFrame[i] = s
	}
	shows(t, r, film, byFrame)
}

func TestReplayOfAUsualGameIsSmall(t *testing.T) {
	r := New()
	for _, rules := range []engine.Rules{engine.Streets(), engine.Klondike()} {
		if size := len(r.Replay(longGame(rules, 100))); size > 1e6 {
			t.Errorf("%s: %d bytes for 100 presses", rules.Key, size)
		}
	}
}

func TestReplayIsBounded(t *testing.T) {
	// Boards of different games, so that every frame changes as much as can be.
	r, scenes := New(), append(slices.Repeat(sample(1), 625), wonScene())
	file := r.Replay(scenes)
	film := decodeGIF(t, file)
	const uploadLimit = 10 << 20
	if len(film.Image) != replayFrames || len(file) > uploadLimit {
		t.Fatalf("%d frames in %d bytes", len(film.Image), len(file))
	}
	shows(t, r, film, map[int]Scene{0: scenes[0], replayFrames - 1: wonScene()})
	if r.Replay(nil) != nil || len(decodeGIF(t, r.Replay(scenes[:1])).Image) != 1 {
		t.Error("want nothing for no scene, and one frame for one")
	}
}
