; passes: function-attrs,inline,simplifycfg,dse

@int = external constant ptr
@long = external constant ptr
@state = global i32 0

declare i32 @personality(...)
declare i32 @other_personality(...)
declare void @throws()
declare void @quiet() nounwind
declare i32 @reads() memory(read) willreturn

define internal void @cleans_up() personality ptr @personality {
entry:
  call void @throws()
  invoke void @throws() to label %done unwind label %pad
done:
  call void @quiet()
  ret void
pad:
  %exception = landingpad { ptr, i32 } catch ptr @long
  call void @quiet()
  resume { ptr, i32 } %exception
}

; The body's calls and its resume lead to the handler, and its pad gains the handler's clauses.
define i32 @inlined_into_invoke() personality ptr @personality {
entry:
  invoke void @cleans_up() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @int
  %type = extractvalue { ptr, i32 } %exception, 1
  ret i32 %type
}

define void @gains_personality() {
entry:
  call void @cleans_up()
  ret void
}

define void @other_language() personality ptr @other_personality {
entry:
  call void @cleans_up()
  ret void
}

define void @cannot_throw() personality ptr @personality {
entry:
  invoke void @quiet() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  call void @quiet()
  ret void
}

define void @empty_cleanup() personality ptr @personality {
entry:
  invoke void @throws() to label %next unwind label %pad
next:
  invoke void @throws() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %object = extractvalue { ptr, i32 } %exception, 0
  %type = extractvalue { ptr, i32 } %exception, 1
  %half = insertvalue { ptr, i32 } poison, ptr %object, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %type, 1
  resume { ptr, i32 } %whole
}

define void @resumes_another(ptr %object) personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %other = insertvalue { ptr, i32 } %exception, ptr %object, 0
  resume { ptr, i32 } %other
}

define void @catches_all() noinline personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  ret void
}

; The call comes back, but perhaps with an exception, so it stays though its result is unused.
define void @may_throw() {
entry:
  store i32 1, ptr @state
  %unused = call i32 @reads()
  store i32 2, ptr @state
  ret void
}
