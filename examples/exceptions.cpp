// A C++ exception that owns the record, and so can cross threads inside a future.
#include <fcntl.h>
#include <future>
#include <iostream>
#include <memory>
#include <new>
#include <urlast/host.h>

class backend_error : public std::exception
{
  public:
    // Takes this thread's last result, in whichever adapter.
    backend_error()
    {
        const ur_record_t *last, *copy;

        urGetThreadLastRecord(&last);
        if (urCreateSnapshot(last, &copy) != UR_RESULT_SUCCESS)
            throw std::bad_alloc();
        snapshot.reset(copy, urReleaseSnapshot);
    }
    const char *what() const noexcept override
    {
        return snapshot->message;
    }
    const ur_record_t &record() const noexcept
    {
        return *snapshot;
    }

  private:
    std::shared_ptr<const ur_record_t> snapshot;
};

static int open_model(const char *path)
{
    int file = UR_CHECK_ERRNO(open(path, O_RDONLY));

    if (file < 0)
        throw backend_error();
    return file;
}

int main()
{
    try {
        std::async(std::launch::async, open_model, "/no/such/model.bin").get();
    } catch (const backend_error &error) {
        std::cout << error.record().native_name << " at line " << error.record().line << ": "
                  << error.what() << '\n';
    }
}
