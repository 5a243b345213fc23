module gocc

go 1.26
