"""Asks urlast why an OpenCL call failed, through ctypes alone."""

import ctypes
import sys

CL_DEVICE_TYPE_CUSTOM = 1 << 4

urlast = ctypes.CDLL("liburlast.so.0")
urlast.urGetLoaderError.restype = ctypes.c_char_p
urlast.urGetResultName.restype = ctypes.c_char_p


def capture(name: str) -> None:
    """Switches on an adapter's hook."""
    adapter = ctypes.c_void_p()
    if urlast.urFindAdapter(name.encode(), ctypes.byref(adapter)) or urlast.urEnableCapture(adapter):
        sys.exit(urlast.urGetLoaderError().decode(errors="replace"))


def last_result(platform: ctypes.c_void_p) -> tuple[str, str]:
    """Returns the name of this thread's last result, and its message."""
    message = ctypes.c_char_p()
    result = urlast.urGetLastResult(platform, ctypes.byref(message))
    return urlast.urGetResultName(result).decode(), (message.value or b"").decode(errors="replace")


def main() -> None:
    capture("opencl")
    opencl = ctypes.CDLL("libOpenCL.so.1")
    platform, device = ctypes.c_void_p(), ctypes.c_void_p()
    kind = ctypes.c_uint64(CL_DEVICE_TYPE_CUSTOM)

    if opencl.clGetPlatformIDs(1, ctypes.byref(platform), None):
        sys.exit("no OpenCL platform; `urlast list` says why")
    if opencl.clGetDeviceIDs(platform, kind, 1, ctypes.byref(device), None):
        print(*last_result(platform), sep=": ")


if __name__ == "__main__":
    main()
