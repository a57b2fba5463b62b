"""A PyOpenCL program that computes something, then makes a mistake and survives it."""

import numpy as np
import pyopencl as cl


def main() -> None:
    context: cl.Context = cl.Context(cl.get_platforms()[0].get_devices())
    queue: cl.CommandQueue = cl.CommandQueue(context)
    source: str = "kernel void square(global int *v) { v[get_global_id(0)] *= v[get_global_id(0)]; }"
    square: cl.Kernel = cl.Program(context, source).build("-cl-std=CL1.2").square
    values = np.arange(10, dtype=np.int32)
    flags: int = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    buffer: cl.Buffer = cl.Buffer(context, flags, hostbuf=values)

    square(queue, (10,), (5,), buffer)
    cl.enqueue_copy(queue, values, buffer)
    print(values.sum())
    try:
        square(queue, (10,), (3,), buffer)
    except cl.LogicError as error:
        print(error.code)


main()
