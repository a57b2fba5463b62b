/* Which ICD loader the process has, since each reads the settings in its own way. */
#ifndef ADAPTERS_OPENCL_CHECKS_ICD_LOADER_H
#define ADAPTERS_OPENCL_CHECKS_ICD_LOADER_H

#include <stdbool.h>

enum loader_family {
    LOADER_UNKNOWN,
    LOADER_OCL_ICD,
    LOADER_KHRONOS /* and those made from it, such as NVIDIA's */
};

struct icd_loader {
    enum loader_family family;
    bool reads_filenames;   /* OCL_ICD_FILENAMES */
    bool reads_vendor_path; /* OPENCL_VENDOR_PATH */
    bool adds_slash;        /* between the vendor folder and a file's name */
    char path[512];         /* of its library; "" if that is not known */
    char folder[512];       /* of the vendor files, where no setting names another */
};

/* Never NULL. The answer is found once, and takes no lock that a library's constructor runs under.
 */
const struct icd_loader *icd_loader_identify(void);

#endif
