! "main" (cells 5 length 3 width 3 generation 12)
;rules B36/S23
2k3h@!
.O
..O
OOO
