[M2] (life-ls 0.1.0)
#R B36/S23:T20,16
#G 12
#N Skiff
#O Zoë Example
#C A glider, written for the tests.
#C Second line.
$$$..*$...*$.***$
4 0 1 0 0
5 0 0 2 0
