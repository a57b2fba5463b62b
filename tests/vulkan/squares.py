"""Computes a few squares on the device."""

from wgpu.utils.compute import compute_with_buffers

SHADER = """
@group(0) @binding(0) var<storage, read_write> squares: array<u32>;
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3<u32>) { squares[id.x] = id.x * id.x; }
"""

print(compute_with_buffers({}, {0: (8, "I")}, SHADER, n=8)[0].tolist())
