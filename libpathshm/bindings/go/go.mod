module pathshm

go 1.22
