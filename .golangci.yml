version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - unconvert
    - unparam
  settings:
    # Imports run one way, as docs/architecture.md draws them. Each rule denies
    # the project's packages but those that it allows; a $ means exactly that one.
    depguard:
      rules:
        engine:
          list-mode: lax
          files: ["**/engine/**", "!$test"]
          allow: [solitaire/engine$]
          deny: &others [{ pkg: solitaire/, desc: see docs/architecture.md }]
        render:
          list-mode: lax
          files: ["**/render/**", "!$test"]
          allow: [solitaire/engine$]
          deny: *others
        storage:
          list-mode: lax
          files: ["**/storage/**", "!$test"]
          allow: [solitaire/storage$]
          deny: *others
        words:
          list-mode: lax
          files: ["**/bot/words/**", "**/bot/zones/**", "**/bot/recovery/**", "!$test"]
          allow: [solitaire/engine$, solitaire/engine/notation$]
          deny: *others
        play:
          list-mode: lax
          files: ["**/bot/play/**", "!$test"]
          allow: [solitaire/bot/recovery$, solitaire/bot/zones$, solitaire/engine, solitaire/storage$]
          deny: *others
        view:
          list-mode: lax
          files: ["**/bot/view/**", "!$test"]
          allow:
            - solitaire/bot/discord$
            - solitaire/bot/play$
            - solitaire/bot/words$
            - solitaire/bot/zones$
            - solitaire/engine
            - solitaire/render$
            - solitaire/storage$
          deny: *others
        bot:
          list-mode: lax
          files: ["**/bot/*.go", "!$test"]
          allow:
            - solitaire/bot/discord$
            - solitaire/bot/play$
            - solitaire/bot/recovery$
            - solitaire/bot/view$
            - solitaire/bot/words$
            - solitaire/bot/zones$
            - solitaire/engine
            - solitaire/render$
            - solitaire/storage$
          deny: *others
        discord:
          list-mode: lax
          files: ["**/bot/discord/**", "!**/bot/discord/internal/rig/**", "!$test"]
          allow: [solitaire/bot/discord$, solitaire/bot/discord/internal/rest$, solitaire/bot/recovery$]
          deny: *others
        stand-in:
          list-mode: lax
          files: ["**/bot/discordtest/**", "**/bot/demo/**", "!$test"]
          allow: [solitaire/bot/discordtest$]
          deny:
            - { pkg: solitaire/, desc: see docs/architecture.md }
            - { pkg: github.com/bwmarrin/discordgo, desc: the stand-in must not share the bot's mistakes }
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
