#include "hook/inheritance.h"

#include "base/hash.h"
#include "base/setting.h"
#include "elf/loaded.h"
#include "hook/hook.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PREFIX "URLAST_"
/* In a child's environment, this has a mark for each entry that the hook added. A program without
 * the hook may reorder or change the entries before it passes them on, so a mark is a hash. */
#define ADDED PREFIX "ADDED"
/* An entry that an addition replaces keeps its place, with this before it. */
#define REPLACED PREFIX "REPLACED_"
/* Without this, a program built with gcc's AddressSanitizer refuses any preloaded library. */
#define ASAN_OPTION "verify_asan_link_order=0"

enum { MOST_KEPT = 32, LISTS = 3, MARK_LENGTH = 16, MOST_ON_STACK = 4096 };

/* Copies of the URLAST_ entries that the process began with. A program may write over the strings
 * themselves, to change its title. */
static const char *kept[MOST_KEPT + 1];
static atomic_bool is_hidden;
static const char *hook_path = "";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_entry_of(const char *entry, const char *name)
{
    return starts_with(entry, name) && entry[strlen(name)] == '=';
}

static const char *value_in(const char *const *environment, const char *name)
{
    for (; environment && *environment; environment++)
        if (is_entry_of(*environment, name))
            return *environment + strlen(name) + 1;
    return NULL;
}

static size_t count_entries(const char *const *environment)
{
    size_t count = 0;

    while (environment && environment[count])
        count++;
    return count;
}

/* Not malloc: the program's allocator may not have started. */
static void *map_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    return memory == MAP_FAILED ? NULL : memory;
}

static bool is_own(const char *entry)
{
    return starts_with(entry, PREFIX) && !starts_with(entry, REPLACED) &&
           !is_entry_of(entry, ADDED);
}

static void keep_own_entries(void)
{
    size_t size = 0, count = 0;

    for (char **entry = environ; *entry; entry++)
        size += is_own(*entry) ? strlen(*entry) + 1 : 0;

    char *next = map_memory(size);

    for (char **entry = environ; next && *entry && count < MOST_KEPT; entry++)
        if (is_own(*entry)) {
            kept[count++] = next;
            next = stpcpy(next, *entry) + 1;
        }
}

static bool has_variable_of(const char *const *environment, const char *entry)
{
    for (size_t length = strcspn(entry, "=") + 1; environment && *environment; environment++)
        if (strncmp(*environment, entry, length) == 0)
            return true;
    return false;
}

static char *write_mark(char *mark, const char *entry)
{
    uint64_t hash = hash_string(0, entry);

    for (size_t i = 0; i < MARK_LENGTH; i++, hash >>= 4)
        *mark++ = "0123456789abcdef"[hash & 15];
    *mark = '\0';
    return mark;
}

static bool is_marked(const char *entry, const char *marks)
{
    char mark[MARK_LENGTH + 1];

    write_mark(mark, entry);
    return strstr(marks, mark) != NULL;
}

/* The array is replaced and not edited, because Go's runtime looks for the auxiliary vector behind
 * the first one. */
static void hide_additions(void)
{
    const char *const *all = (const char *const *)environ, *marks = value_in(all, ADDED);
    const char **given = marks ? map_memory((count_entries(all) + 1) * sizeof *given) : NULL;
    size_t count = 0;

    if (!given)
        return;
    for (; *all; all++)
        if (!is_entry_of(*all, ADDED) && !is_marked(*all, marks))
            given[count++] = *all;
    /* A value that has been set since is newer than the one that was replaced. */
    for (const char **entry = given; *entry; entry++)
        if (starts_with(*entry, REPLACED) && !has_variable_of(given, *entry + strlen(REPLACED)))
            *entry += strlen(REPLACED);
    environ = (char **)given;
    is_hidden = !getenv(HOOK_VARIABLE);
}

struct span inheritance_start(void)
{
    struct image self;

    if (loaded_find_address(&self, kept))
        hook_path = self.path;
    if (!setting_read_unless_off(HOOK_VARIABLE).length)
        return span_of(NULL);
    keep_own_entries();
    hide_additions();
    return setting_clean(span_of(value_in(kept, HOOK_VARIABLE)));
}

/* Adds the kept entries that the environment lacks, and returns the end of the list. */
static const char **add_kept(const char **end, const char *const *environment)
{
    for (const char **entry = kept; *entry; entry++)
        if (!has_variable_of(environment, *entry))
            *end++ = *entry;
    return end;
}

/* Not setenv, which may free the array under a thread that is reading it. */
void inheritance_reveal(void)
{
    if (!atomic_exchange(&is_hidden, false))
        return;

    const char *const *given = (const char *const *)environ;
    size_t count = count_entries(given);
    const char **all = map_memory((count + MOST_KEPT + 1) * sizeof *all);

    if (!all)
        return;
    for (size_t i = 0; i < count; i++)
        all[i] = given[i];
    add_kept(all + count, given);
    environ = (char **)all;
}

const char *inheritance_hook_path(void)
{
    return hook_path;
}

const char *inheritance_value(char *const *environment, const char *name)
{
    const char *const *given = (const char *const *)environment;
    const char *value = value_in(given, name);

    /* A parent that kept HOOK_VARIABLE and dropped another meant to drop that one. */
    return value || value_in(given, HOOK_VARIABLE) ? value : value_in(kept, name);
}

const char *inheritance_channel(void)
{
    const char *first = value_in(kept, PREFIX "REPORT");

    return first ? first : secure_getenv(PREFIX "REPORT");
}

bool inheritance_applies(char *const *environment)
{
    return !setting_is_off(span_of(inheritance_value(environment, HOOK_VARIABLE)));
}

/* A variable whose value is a list that must hold an item of ours. */
struct list {
    const char *name;
    struct span item; /* empty if none is needed */
    const char *given;
};

static bool lacks_item(const struct list *list)
{
    return list->item.length && !(list->given && memmem(list->given, strlen(list->given),
                                                        list->item.start, list->item.length));
}

/* Each of these writes an entry at `*room`, moves that on, and returns the entry. */
static const char *write_longer(char **room, const struct list *list)
{
    char *entry = *room, *end = stpcpy(stpcpy(entry, list->name), "=");

    if (list->given && *list->given)
        end = stpcpy(stpcpy(end, list->given), ":");
    end = mempcpy(end, list->item.start, list->item.length);
    *end = '\0';
    *room = end + 1;
    return entry;
}

static const char *write_replaced(char **room, const char *given)
{
    char *entry = *room;

    *room = stpcpy(stpcpy(entry, REPLACED), given) + 1;
    return entry;
}

static const char *write_without_hook(char **room, const char *given)
{
    char *entry = *room, *end = stpcpy(entry, "LD_PRELOAD=");

    for (const char *item = given + (end - entry); *(item += strspn(item, ": "));) {
        size_t length = strcspn(item, ": "), own = strlen(HOOK_LIBRARY);

        if (length < own || memcmp(item + length - own, HOOK_LIBRARY, own) != 0)
            end = stpcpy(mempcpy(end, item, length), ":");
        item += length;
    }
    end -= end[-1] == ':';
    *end = '\0';
    *room = end + 1;
    return entry;
}

static void find_lists(struct list lists[LISTS], const char *const *given, bool adds)
{
    const char *file = basename(hook_path);
    /* LD_PRELOAD cannot hold a path with a space, so that is preloaded by its name alone. */
    bool by_name = strchr(hook_path, ' ');
    struct span folder = {hook_path, by_name ? (size_t)(file - hook_path) - 1 : 0};

    lists[0] = (struct list){.name = "LD_PRELOAD", .item = span_of(by_name ? file : hook_path)};
    lists[1] = (struct list){.name = "LD_LIBRARY_PATH", .item = folder};
    lists[2] = (struct list){.name = "ASAN_OPTIONS", .item = span_of(ASAN_OPTION)};
    for (size_t i = 0; i < LISTS; i++)
        lists[i].given = value_in(given, lists[i].name);
    /* The hook of another install, as under a nested urlast(1), is not joined by this one. */
    if (!adds || (lists[0].given && strstr(lists[0].given, HOOK_LIBRARY) && !by_name))
        lists[0].item.length = 0;
    if (!adds)
        lists[1].item.length = lists[2].item.length = 0;
}

static const char *pass_entry(char **room, const char *entry, const struct list lists[LISTS],
                              bool can_load_hook)
{
    if (!can_load_hook && is_entry_of(entry, "LD_PRELOAD"))
        return write_without_hook(room, entry);
    for (size_t i = 0; i < LISTS; i++)
        if (is_entry_of(entry, lists[i].name) && lacks_item(&lists[i]))
            return write_replaced(room, entry);
    return entry;
}

/* Marks that are there already stay: a parent that reads its first array, as Go does, passes on the
 * additions of its own start. */
static const char *write_marks(char **room, const char *const *given, const char *const *added,
                               const char *const *end)
{
    const char *earlier = value_in(given, ADDED);
    char *entry = *room, *next = stpcpy(stpcpy(entry, ADDED "="), earlier ? earlier : "");

    while (added < end)
        next = write_mark(next, *added++);
    *room = next + 1;
    return entry;
}

struct repair {
    const char *const *given;
    struct list lists[LISTS];
    bool can_load_hook, adds_kept, adds_any;
};

static struct repair plan_repair(char *const *environment, bool can_load_hook)
{
    struct repair repair = {.given = (const char *const *)environment,
                            .can_load_hook = can_load_hook};
    /* A process that was not itself started with the hook only takes it away. */
    bool adds = can_load_hook && kept[0];

    find_lists(repair.lists, repair.given, adds);
    repair.adds_any = repair.adds_kept = adds && !value_in(repair.given, HOOK_VARIABLE);
    for (size_t i = 0; i < LISTS; i++)
        repair.adds_any |= lacks_item(&repair.lists[i]);
    return repair;
}

static size_t room_for_strings(const struct repair *repair)
{
    const char *marks = value_in(repair->given, ADDED);
    size_t size =
        sizeof ADDED "=" + (marks ? strlen(marks) : 0) + (size_t)(MOST_KEPT + LISTS) * MARK_LENGTH;

    for (const struct list *list = repair->lists; list < repair->lists + LISTS; list++) {
        size += strlen(list->name) + strlen("=:") + list->item.length + 1;
        for (const char *const *entry = repair->given; entry && *entry; entry++)
            size += is_entry_of(*entry, list->name) ? 2 * strlen(*entry) + sizeof REPLACED : 0;
    }
    return size;
}

static void write_repaired(const struct repair *repair, const char **entries, char *room)
{
    const char **end = entries;

    for (size_t i = 0; i < LISTS; i++)
        if (lacks_item(&repair->lists[i]))
            *end++ = write_longer(&room, &repair->lists[i]);
    if (repair->adds_kept)
        end = add_kept(end, repair->given);
    if (repair->adds_any) {
        *end = write_marks(&room, repair->given, entries, end);
        end++;
    }
    for (const char *const *entry = repair->given; entry && *entry; entry++)
        if (!repair->adds_any || !is_entry_of(*entry, ADDED))
            *end++ = pass_entry(&room, *entry, repair->lists, repair->can_load_hook);
    *end = NULL;
}

int inheritance_pass(char *const *environment, bool can_load_hook,
                     int (*start)(char *const *environment, void *data), void *data)
{
    struct repair repair = plan_repair(environment, can_load_hook);

    if (can_load_hook && !repair.adds_any)
        return start(environment, data);

    size_t count = count_entries(repair.given) + MOST_KEPT + LISTS + 2;
    size_t size = count * sizeof(char *) + room_for_strings(&repair);
    /* The stack is preferred, because a mapping stays in the parent after vfork and exec. */
    const char *on_stack[size <= MOST_ON_STACK ? size / sizeof(char *) + 1 : 1];
    const char **entries = size <= MOST_ON_STACK ? on_stack : map_memory(size);

    if (!entries)
        return start(environment, data);
    write_repaired(&repair, entries, (char *)(entries + count));

    int result = start((char *const *)entries, data);

    if (entries != on_stack)
        munmap(entries, size);
    return result;
}
