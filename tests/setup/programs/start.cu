/* A program for plain nvcc. It makes the call that its argument names, or none. */
#include <cstdio>
#include <cstring>

__global__ void clear(int *cells)
{
    cells[threadIdx.x] = 0;
}

int main(int, char **arguments)
{
    int *cells = nullptr;

    if (strcmp(arguments[1], "allocate") == 0) {
        printf("%d", cudaMalloc(&cells, 4096));
        clear<<<1, 64>>>(cells);
        printf(" %d\n", cudaGetLastError());
    } else if (strcmp(arguments[1], "null") == 0) {
        cudaFree(nullptr);
        printf("%d\n", cudaDriverGetVersion(nullptr));
    }
    return 0;
}
