! "glider" (cells 5 length 3 width 3 generation 0)
! Author: Richard Guy, 1969
! The smallest spaceship: five cells that move diagonally at c/4.
@!
.O
..O
OOO
