/* A CUDA program that knows nothing of urlast. It prints the codes that it gets. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void)
{
    void *memory;
    cudaError_t code = cudaMalloc(&memory, 4096);

    printf("%d %d\n", code, cudaGetLastError());
    return 0;
}
