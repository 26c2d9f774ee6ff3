format: 1
name: gfx1013
extends: gfx1010
arch: gfx1013
