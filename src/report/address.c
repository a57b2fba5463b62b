/* Nothing here uses stdio, which needs too much stack and is not safe between vfork and exec. */
#include "address.h"

#include <string.h>

static bool take_word(struct span *rest, char *word, size_t length)
{
    struct span found = span_split(rest, ':');

    if (found.length != length || memchr(found.start, '/', length))
        return false;
    *(char *)mempcpy(word, found.start, length) = '\0';
    return true;
}

static bool take_number(struct span *rest, unsigned *number)
{
    struct span found = span_split(rest, ':');

    *number = 0;
    for (size_t i = 0; i < found.length; i++) {
        if (found.start[i] < '0' || found.start[i] > '9')
            return false;
        *number = *number * 10 + (unsigned)(found.start[i] - '0');
    }
    return found.length > 0;
}

bool address_parse(struct address *address, struct span setting)
{
    return take_word(&setting, address->name, ADDRESS_NAME_LENGTH) &&
           take_word(&setting, address->key, ADDRESS_KEY_LENGTH) &&
           take_number(&setting, &address->modes) && take_number(&setting, &address->tool_pid) &&
           take_number(&setting, &address->tool_descriptor);
}

void address_file(const struct address *address, char path[ADDRESS_PATH_SIZE])
{
    stpcpy(stpcpy(stpcpy(stpcpy(path, ADDRESS_FOLDER), address->name), "/"), address->key);
}

static char *put_number(char *end, unsigned number)
{
    if (number >= 10)
        end = put_number(end, number / 10);
    *end++ = (char)('0' + number % 10);
    *end = '\0';
    return end;
}

void address_tool_descriptor(const struct address *address, char path[ADDRESS_PATH_SIZE])
{
    char *end = put_number(stpcpy(path, "/proc/"), address->tool_pid);

    put_number(stpcpy(end, "/fd/"), address->tool_descriptor);
}

socklen_t address_socket(const struct address *address, struct sockaddr_un *socket_address)
{
    *socket_address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(socket_address->sun_path + 1, address->name, ADDRESS_NAME_LENGTH);
    return offsetof(struct sockaddr_un, sun_path) + 1 + ADDRESS_NAME_LENGTH;
}
