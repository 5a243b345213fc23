; passes: pgo-instr-gen<data=%2Fout%2Fx.gcda;atomic>
source_filename = "x.c"

define internal void @only_called() {
  ret void
}

define void @choose(i1 %c, ptr %f) {
entry:
  br i1 %c, label %direct, label %indirect
direct:
  call void @only_called()
  ret void
indirect:
  call void %f()
  ret void
}

define void @keep_exempt(ptr %f) noprofile {
  call void %f()
  ret void
}
