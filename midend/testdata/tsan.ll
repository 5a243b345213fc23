; passes: tsan
@limit = constant i32 7

; Neither a constant nor a slot whose address stays here can be raced for.
define void @accesses(ptr %p) sanitize_thread {
  %slot = alloca i32
  %n = load i32, ptr @limit
  store i32 %n, ptr %slot
  store i32 %n, ptr %p, align 4
  store i32 %n, ptr %p, align 1
  ret void
}

define ptr @atomics_of_unmarked(ptr %p) {
  %old = load atomic ptr, ptr %p acquire, align 8
  %pair = cmpxchg ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %most = atomicrmw max ptr %p, i32 1 seq_cst, align 4
  fence syncscope("singlethread") seq_cst
  ret ptr %old
}

define i32 @keep_unmarked(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
