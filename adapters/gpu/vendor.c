#include "gpu/vendor.h"

struct vendor vendor;
