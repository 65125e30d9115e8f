;set a 3
<b$ao.>2,4<%o
(a*2+cx)lb>hmoffrrdmp;undo
;redo
