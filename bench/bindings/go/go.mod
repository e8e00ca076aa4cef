module pathshm/bench

go 1.22

require pathshm v0.0.0

replace pathshm => ../../../libpathshm/bindings/go
