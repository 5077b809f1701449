# deploy/release sets the variables.
name: solitaire
version: ${VERSION}
release: ${REVISION}
arch: ${ARCH}
section: games
maintainer: The solitaire authors
license: MIT
description: |
  Solitaire bot for Discord
  Plays patience games in a channel, with hints, a daily deal and leaderboards.
depends:
  - ca-certificates
  - passwd # useradd, in postinst
  - default-dbus-system-bus | dbus-system-bus | dbus # systemd-run --pipe, in solitaire-admin
contents:
  - {src: "${STAGE}/solitaire", dst: /usr/bin/solitaire, expand: true}
  - {src: deploy/solitaire-admin, dst: /usr/sbin/solitaire-admin}
  - {src: "${UNIT}", dst: /lib/systemd/system/solitaire.service, expand: true}
  - {src: deploy/debian/solitaire.env, dst: /etc/solitaire.env, type: config|noreplace, file_info: {mode: 0600}}
  - {src: LICENSE, dst: /usr/share/doc/solitaire/copyright}
  - {src: "${STAGE}/*.{md,txt,yaml}", dst: /usr/share/doc/solitaire/, expand: true}
  - {src: docs, dst: /usr/share/doc/solitaire/docs, type: tree}
scripts:
  postinstall: deploy/debian/postinst
  preremove: deploy/debian/prerm
  postremove: deploy/debian/postrm
