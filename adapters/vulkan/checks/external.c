/* File descriptors and host pointers that a driver would not import. */
#include "vulkan/checks/around.h"
#include "vulkan/state/imports.h"

/* Returns NULL for the sort of file that drivers export. */
static const char *describe_foreign(const struct import *import)
{
    if (S_ISFIFO(import->mode))
        return "a pipe";
    if (S_ISSOCK(import->mode))
        return "a socket";
    if (S_ISDIR(import->mode))
        return "a directory";
    if (S_ISCHR(import->mode) || S_ISBLK(import->mode))
        return "a device file";
    return S_ISREG(import->mode) && *import->name == '/' && !strstr(import->name, "/memfd:") &&
                   !strstr(import->name, "/dmabuf")
               ? "an ordinary file"
               : NULL;
}

void check_descriptor(struct why *why, int descriptor, uint64_t size)
{
    const int64_t code = VK_ERROR_INVALID_EXTERNAL_HANDLE;
    struct import import;

    if (!imports_recall(descriptor, &import)) {
        why_doubt(why, code, "fd is %d; is the extension for importing it enabled?", descriptor);
    } else if (!import.is_open) {
        why_broken(why, code, "fd %d is not an open file descriptor in this process%s", descriptor,
                   import.was_taken ? ": an earlier import took ownership of it, so dup it for each"
                   : descriptor < 0 ? ""
                                    : " (another process must send the descriptor itself, with "
                                      "SCM_RIGHTS, and not its number)");
    } else if (describe_foreign(&import)) {
        why_suspect(why, code, "fd %d is %s ('%s'), not something that a driver exported",
                    descriptor, describe_foreign(&import), import.name);
    } else if (import.size > 0 && (uint64_t)import.size < size) {
        why_suspect(why, code, "allocationSize is %s, but fd %d ('%s') holds only %s",
                    as_bytes(why, size), descriptor, import.name,
                    as_bytes(why, (uint64_t)import.size));
    } else {
        why_doubt(why, code,
                  "fd %d ('%s') is open, but may not have been exported by this driver and device "
                  "with this handleType",
                  descriptor, import.name);
    }
}

void check_descriptor_at(struct why *why, const int *descriptor)
{
    int copy;

    if (peek(&copy, descriptor, sizeof copy))
        check_descriptor(why, copy, 0);
}

static void check_host_pointer(struct why *why, const void *pointer, uint64_t size)
{
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
    char byte;

    ask_properties(why, &properties);

    uint64_t alignment = properties.minImportedHostPointerAlignment;

    if (alignment && ((uintptr_t)pointer % alignment || size % alignment))
        text_append_format(add_cause(why),
                           "pHostPointer %p and allocationSize %" PRIu64 " must both be multiples "
                           "of minImportedHostPointerAlignment, %" PRIu64,
                           pointer, size, alignment);
    else if (!peek(&byte, pointer, 1) ||
             (size && !peek(&byte, (const char *)pointer + size - 1, 1)))
        text_append_format(add_cause(why), "the %s at pHostPointer %p are not all readable",
                           as_bytes(why, size), pointer);
}

void check_imported_memory(struct why *why, const VkMemoryAllocateInfo *info)
{
    VkImportMemoryHostPointerInfoEXT host;
    VkImportMemoryFdInfoKHR file;

    if (CHAIN_PEEK(info->pNext, IMPORT_MEMORY_FD_INFO_KHR, &file) && file.handleType)
        check_descriptor(why, file.fd, info->allocationSize);
    if (CHAIN_PEEK(info->pNext, IMPORT_MEMORY_HOST_POINTER_INFO_EXT, &host) && host.handleType)
        check_host_pointer(why, host.pHostPointer, info->allocationSize);
}
