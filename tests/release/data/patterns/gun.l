! "Gosper glider gun" (cells 36 length 9 width 36 generation 0)
! Author: Bill Gosper, 1970
! The first pattern known to grow for ever: a glider every 30 generations.
@!
........................O
......................O.O
............OO......OO............OO
...........O...O....OO............OO
OO........O.....O...OO
OO........O...O.OO....O.O
..........O.....O.......O
...........O...O
............OO
