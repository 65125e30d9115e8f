3o;copy a
;create b
;insert a
5g;wait
S/;rules 36 23
ma;moves c
;edit ..backup
;list -a
;destroy b
2<;tt
i3n>;v
