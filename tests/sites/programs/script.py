"""Fails in each way that a site is sought. The argument says which."""

import ctypes
import os
import sys
import threading

sys.path.insert(0, os.path.abspath("site-packages"))
import wrapper

released = ctypes.CDLL("./libbackend.so").fail
held = ctypes.PyDLL("./libbackend.so").fail


def direct() -> None:
    released(1)  # mark: released
    held(2)  # mark: held
    thread = threading.Thread(target=lambda: released(3))  # mark: thread
    thread.start()
    thread.join()
    sum(released(4) for _ in [0])  # mark: generator


def wrapped() -> None:
    wrapper.call(released)  # mark: wrapped
    wrapper.call_generated(released)  # mark: generated


def repeated() -> None:
    for _ in range(500):
        released(1)  # mark: first
        released(1)  # mark: second


def größe_大小() -> None:
    released(1)  # mark: wide


def contended() -> None:
    done = threading.Event()

    def churn() -> None:
        while not done.is_set():
            eval(compile("[[n] for n in range(99)]", "churn", "eval"))

    threading.Thread(target=churn).start()
    for _ in range(50):
        released(1)  # mark: contended
    done.set()


globals()[sys.argv[1]]()  # mark: module
