"""Ordinary PyOpenCL tests. One fails on purpose, and conftest.py adds the cause."""

import pyopencl as cl
import pytest

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
idle = cl.Program(context, "kernel void idle(void) {}").build().idle


def test_empty_buffer_is_refused() -> None:
    with pytest.raises(cl.LogicError):
        cl.Buffer(context, cl.mem_flags.READ_WRITE, 0)


def test_launch_works() -> None:
    launch = idle(queue, (100,), (10,))
    launch.wait()
    assert launch.command_execution_status == cl.command_execution_status.COMPLETE


def test_fails_on_purpose() -> None:
    idle(queue, (100,), (7,)).wait()
