! "Skiff" (cells 5 length 3 width 3 generation 12)
! Author: Zoë Example
! A glider, written for the tests.
! Second line.
;rules B36/S23
4j7h@!
.O
..O
OOO
