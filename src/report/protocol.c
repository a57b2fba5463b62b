#include "protocol.h"

#include <string.h>
#include <unistd.h>

socklen_t report_address(struct sockaddr_un *address, const char *name)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(address->sun_path + 1, name, REPORT_NAME_LENGTH);
    return offsetof(struct sockaddr_un, sun_path) + 1 + REPORT_NAME_LENGTH;
}

bool report_trusts(int connection, struct ucred *peer)
{
    socklen_t size = sizeof *peer;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, peer, &size) == 0 &&
           (peer->uid == geteuid() || peer->uid == 0);
}
