[M2] (life-ls 0.1.0)
#R B3/S23
#N Gosper glider gun
#O Bill Gosper, 1970
#C The first pattern known to grow for ever: a glider every 30 generations.
$$$$$$$*$
4 0 0 0 1
5 0 0 0 2
6 0 0 3 0
$$$**$**$
$....**$...*...*$..*$..*...*$..*$...*...*$....**$
4 5 6 0 0
......*$....**$....**$*...**$**....*$*$
*$$$$*$*$
4 8 9 0 0
5 7 10 0 0
$..**$..**$
4 12 0 0 0
5 13 0 0 0
6 11 14 0 0
7 0 4 0 15
