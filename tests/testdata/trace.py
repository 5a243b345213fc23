"""Steps through a program in gdb, and prints each variable that it can see at each stop.

A line of the output is: "seen", the depth of the frame from the outermost, its source line, a name and a value.
A stop ends with a line "stop".
"""

import gdb


def values(name: str, value: gdb.Value) -> list[tuple[str, str]]:
    if value.type.code == gdb.TYPE_CODE_STRUCT:
        return [pair for f in value.type.fields() for pair in values(f"{name}.{f.name}", value[f])]
    if value.is_optimized_out:
        return []
    if value.type.code == gdb.TYPE_CODE_PTR:
        return [(name, str(int(value) - int(gdb.parse_and_eval("&table"))))]
    return [(name, str(float(value) if value.type.code == gdb.TYPE_CODE_FLT else int(value)))]


def report(depth: int, frame: gdb.Frame) -> None:
    line, block = frame.find_sal().line, frame.block()
    print("seen", depth, line, "-", "-")
    while True:
        for symbol in block:
            # Up to its own line, a variable has not been given a value.
            if (symbol.is_variable or symbol.is_argument) and symbol.line < line:
                for name, text in values(symbol.name, symbol.value(frame)):
                    print("seen", depth, line, name, text)
        if block.function:
            return
        block = block.superblock


gdb.execute("break main")
gdb.execute("run")
while gdb.selected_inferior().pid and gdb.newest_frame().find_sal().symtab:
    frames = [gdb.newest_frame()]
    while frames[-1].name() != "main" and frames[-1].older():
        frames.append(frames[-1].older())
    if frames[-1].name() != "main":
        break
    for depth, frame in enumerate(reversed(frames)):
        # A frame that a tail call has left is gdb's guess, and has no variables.
        if frame.type() != gdb.TAILCALL_FRAME:
            report(depth, frame)
    print("stop")
    gdb.execute("step", to_string=True)
