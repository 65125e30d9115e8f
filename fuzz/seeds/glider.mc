[M2] (life-ls 0.1.0)
#R B3/S23
#N glider
#O Richard Guy, 1969
#C The smallest spaceship: five cells that move diagonally at c/4.
$$$$$$$.*$
4 0 0 1 0
..*$***$
4 3 0 0 0
5 0 2 0 4
