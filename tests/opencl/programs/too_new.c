/* Makes an OpenCL 2.0 call on Oclgrind 21.10, where it loops for ever. Once that has gone on for a
 * while, the program says so and ends. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static void give_up(int signal_number)
{
    static const char words[] = "still in the call\n";

    (void)signal_number;
    _exit(write(STDOUT_FILENO, words, strlen(words)) < 0);
}

int main(int count, char **arguments)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_device_id device;
    cl_ulong time;

    if (count != 2 || clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL))
        return 2;
    signal(SIGVTALRM, give_up);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
    if (strcmp(arguments[1], "queue") == 0)
        clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    else
        clGetHostTimer(device, &time);
    return 3;
}
