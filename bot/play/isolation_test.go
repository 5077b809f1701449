package play

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/recovery"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

// panickingReader panics at its first reads.
type panickingReader struct {
	io.Reader
	remainingPanics atomic.Int64
}

func (r *panickingReader) Read(p []byte) (int, error) {
	if r.remainingPanics.Add(-1) >= 0 {
		panic("in deal generation")
	}
	return r.Reader.Read(p)
}

func (r *rig) panicInNextDeal() {
	reader := &panickingReader{Reader: r.entropy}
	reader.remainingPanics.Store(1)
	r.entropy = reader
}

func TestDeal_PanicCostsOneRequest(t *testing.T) {
	r := newRig(t)
	r.panicInNextDeal()
	wish := Wish{Rules: new(engine.Assembly())}
	if _, err := r.session().Play(r.ctx, wish); !errors.Is(err, recovery.ErrPanic) {
		t.Errorf("actual error %v, expected a panic's", err)
	}
	if err := r.session().search(r.ctx, func(*solver.Solver) error { panic("in a search") }); !errors.Is(err, recovery.ErrPanic) {
		t.Errorf("actual error %v, expected a panic's", err)
	}
	wish.Deal = 1
	must(r.session().Play(r.ctx, wish))
}

func TestStockDeals_GoesOnAfterAPanic(t *testing.T) {
	r := newRig(t)
	r.panicInNextDeal()
	ctx, cancel := context.WithCancel(r.ctx)
	var stocking sync.WaitGroup
	stocking.Go(func() { r.StockDeals(ctx) })
	defer stocking.Wait()
	defer cancel()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(time.Millisecond) {
		if _, isReady := r.dealer.takeReady(dealKind{engine.Assembly().Key, solver.Normal, numbered}); isReady {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("no deal was made ready")
		}
	}
}

// panickingMembership has no implementation, so each of its methods panics.
type panickingMembership struct{ Membership }

func TestChores_PanicCostsOneJob(t *testing.T) {
	r := newRig(t)
	marker := storage.Marker{User: ann, Name: "expired", Expires: r.clock}
	check(r.store.Save(r.ctx, storage.Change{Markers: []storage.Marker{marker}}))
	if err := r.Chores(r.ctx, time.Minute, nil, panickingMembership{}); !errors.Is(err, recovery.ErrPanic) {
		t.Errorf("actual error %v, expected a panic's", err)
	}
	if must(r.store.Claimed(r.ctx, ann, marker.Name)) {
		t.Error("the last job did not run")
	}
	if err := each([]int{1, 2}, 2, func(int) error { panic("in a worker") }); !errors.Is(err, recovery.ErrPanic) {
		t.Errorf("actual error %v, expected a panic's", err)
	}
}

func TestExport_WaitsForTheOneSlotAndThenRefuses(t *testing.T) {
	r := newRig(t)
	holder, waiter := r.session(), r.session()
	check(holder.RunExpensive(r.ctx, func() error {
		ctx, cancel := context.WithTimeout(r.ctx, 10*time.Millisecond)
		defer cancel()
		if _, err := waiter.Export(ctx); !errors.Is(err, ErrBusy) {
			t.Errorf("actual error %v, expected %v", err, ErrBusy)
		}
		return nil
	}))
	must(waiter.Export(r.ctx))
}
