#include "judge/operands.h"

static struct sighting find(struct line *line, unsigned kind, uint64_t value, uint64_t time)
{
    return view_find(&line->judge->view, line->backend, kind, value, time);
}

static bool is_range(const struct line *line, unsigned kind)
{
    return view_kind(line->backend, kind)->is_range;
}

/* Otherwise a handle that the record lacks may well be good. */
static bool would_have_seen(const struct line *line, unsigned kind)
{
    const struct view *view = &line->judge->view;

    return view_kind(line->backend, kind)->is_always_seen && !view_header(view)->is_full &&
           !view_header(view)->has_unseen_objects && view->steps_left;
}

static void add_origin(struct line *line, const struct flight_object *object)
{
    line_add_site(line, ", made at ", object->made_at);
}

static void add_place(struct line *line, const struct flight_object *object, uint64_t value)
{
    uint64_t offset = value - flight_reveal(object->value);

    if (offset)
        line_add(line, " is %ju bytes into ", (uintmax_t)offset);
    else
        line_add(line, " is ");
    line_add_object(line, object);
}

static void tell_ended(struct line *line, const struct flight_object *object, uint64_t value,
                       bool is_release)
{
    add_place(line, object, value);
    line_add(line, " that was %s%s", is_release ? "already " : "",
             is_range(line, object->kind) ? "freed" : "released");
    line_add_site(line, " at ", object->released_at);
    add_origin(line, object);
    if (view_header(&line->judge->view)->has_unseen_objects)
        line_add(line, "; unless another has been made there out of urlast's sight");
    line_send(line, JUDGE_DOUBT);
}

static void tell_wrong_kind(struct line *line, const struct flight_object *object, uint64_t value,
                            unsigned wanted)
{
    add_place(line, object, value);
    line_add(line, ", not ");
    line_add_kind(line, wanted);
    add_origin(line, object);
    line_send(line, JUDGE_DOUBT);
}

static void tell_unknown(struct line *line, uint64_t value, unsigned wanted)
{
    line_add(line, " is 0x%jx, which is not ", (uintmax_t)value);
    line_add_kind(line, wanted);
    line_add(line, " that urlast knows: it may be a host pointer, uninitialized, or long gone");
    line_send(line, JUDGE_DOUBT);
}

static bool was_let_go(const struct flight_object *object, uint64_t time)
{
    return object->flags & FLIGHT_LET_GO && (int32_t)((uint32_t)time - object->let_go) >= 0;
}

static void tell_living(struct line *line, const struct flight_object *object, uint64_t value,
                        uint64_t time)
{
    bool is_freed_early = object->flags & FLIGHT_FREED_AT_ONCE;

    add_place(line, object, value);
    if (is_freed_early) {
        line_add(line, " that was freed");
        line_add_site(line, " at ", object->released_at);
        line_add(line, " before this was known to have finished");
    } else if (was_let_go(object, time)) {
        line_add(line, " that was released");
        line_add_site(line, " at ", object->released_at);
        line_add(line, ", though another object may keep it alive");
    }
    add_origin(line, object);
    line_send(line, is_freed_early ? JUDGE_DOUBT : JUDGE_DETAIL);
}

static bool has_surely_ended(const struct sighting *seen)
{
    return seen->ended && !(seen->ended->flags & FLIGHT_UNCOUNTED);
}

/* Returns whether it sent the line. */
static bool doubt(struct line *line, const struct sighting *seen, unsigned kind, uint64_t value,
                  bool is_release)
{
    if (seen->living || !value || !line->judge->view.steps_left)
        return false;
    if (has_surely_ended(seen) && !view_header(&line->judge->view)->is_full)
        tell_ended(line, seen->ended, value, is_release);
    else if (seen->other && kind)
        tell_wrong_kind(line, seen->other, value, kind);
    else if (!seen->ended && would_have_seen(line, kind))
        tell_unknown(line, value, kind);
    else
        return false;
    return true;
}

const struct flight_object *operands_judge_handle(struct line *line, unsigned kind, uint64_t value,
                                                  uint64_t time, bool is_release)
{
    struct sighting seen = find(line, kind, value, time);

    if (doubt(line, &seen, kind, value, is_release))
        return NULL;

    bool is_let_go = seen.living && was_let_go(seen.living, time);

    if (is_let_go && is_release)
        tell_ended(line, seen.living, value, true);
    /* What is being released may have ended in this very call. */
    else if (is_let_go ||
             (seen.living && !is_release && (seen.living->bytes || seen.living->kernel)))
        tell_living(line, seen.living, value, time);
    line->length = 0;
    return seen.living;
}

static unsigned range_kind_after(const struct line *line, unsigned kind)
{
    while (++kind < FLIGHT_KINDS)
        if (is_range(line, kind))
            return kind;
    return 0;
}

static struct sighting find_range(struct line *line, uint64_t address, uint64_t time)
{
    struct sighting best = {0};

    for (unsigned kind = 0; !best.living && (kind = range_kind_after(line, kind));) {
        struct sighting seen = find(line, kind, address, time);

        if (seen.living || !best.ended)
            best = seen;
    }
    return best;
}

/* Once the program has released an object, its address may be some other memory's. */
static const struct flight_object *find_held(struct line *line, uint64_t value, uint64_t time)
{
    const struct flight_object *object = find(line, 0, value, time).living;

    return object && !object->released_at && !object->ended && object->made <= time ? object : NULL;
}

/* Freed memory is handed out again by malloc, unseen. So a block that has ended says nothing of a
 * plain address, unless that is being freed. */
bool operands_judge_address(struct line *line, uint64_t address, uint64_t time, bool is_release)
{
    const struct flight_object *handle = find_held(line, address, time);
    struct sighting seen = find_range(line, address, time);

    if (address < LOWEST_ADDRESS) {
        line_add(line,
                 " is %ju, which is no address: a value may have been given for a pointer to it",
                 (uintmax_t)address);
        line_send(line, JUDGE_DOUBT);
    } else if (handle) {
        line_add(line, " is the handle of ");
        line_add_object(line, handle);
        line_add(line, " itself, where an address belongs");
        line_send(line, JUDGE_DOUBT);
    } else if (seen.living && !is_release) {
        tell_living(line, seen.living, address, time);
    } else if (!seen.living && is_release && has_surely_ended(&seen)) {
        tell_ended(line, seen.ended, address, true);
    }
    line->length = 0;
    return address < LOWEST_ADDRESS || handle;
}

static void name_argument(struct line *line, const struct flight_kernel_facts *kernel,
                          const struct flight_argument *argument)
{
    if (argument->index == FLIGHT_OPERAND) {
        line_add(line, "%.*s", FIELD(argument->name));
        return;
    }
    line_add(line, "argument %ju", (uintmax_t)argument->index);
    if (argument->name[0])
        line_add(line, " (%.*s)", FIELD(argument->name));
    if (kernel)
        line_add(line, " of '%.*s'", FIELD(kernel->name));
}

static void judge_address_argument(struct line *line, uint64_t address, uint64_t time,
                                   bool is_operand)
{
    struct sighting seen = find_range(line, address, time);

    if (seen.living) {
        tell_living(line, seen.living, address, time);
    } else if (has_surely_ended(&seen) && !is_operand) {
        tell_ended(line, seen.ended, address, false);
    } else if (seen.other && !is_range(line, seen.other->kind)) {
        add_place(line, seen.other, address);
        line_add(line, ", where an address belongs");
        line_send(line, JUDGE_DOUBT);
    } else {
        line_add(line, " is 0x%jx, in no allocation that urlast knows", (uintmax_t)address);
        line_send(line, JUDGE_DETAIL);
    }
}

/* Returns whether it sent the line. */
static bool doubt_indirection(struct line *line, const struct flight_argument *argument,
                              uint64_t time)
{
    const struct flight_object *given = find_held(line, flight_reveal(argument->address), time);

    if (!given)
        return false;
    line_add(line, " was set from the handle of ");
    line_add_object(line, given);
    line_add(line, " itself, where the address of that handle belongs");
    line_add_site(line, ", at ", argument->set_at);
    line_send(line, JUDGE_DOUBT);
    return true;
}

/* Counts are mostly smaller, and the bits of a double larger. */
static bool looks_like_address(uint64_t value)
{
    return value >> 40 && !(value >> 48);
}

static void judge_object_argument(struct line *line, const struct flight_argument *argument,
                                  uint64_t time)
{
    bool is_typed = argument->form == FLIGHT_TAKES_OBJECT;
    unsigned kind = is_typed ? argument->kind : 0;
    uint64_t value = flight_reveal(argument->value);
    struct sighting seen = find(line, kind, value, time);

    if (seen.living) {
        tell_living(line, seen.living, value, time);
        return;
    }
    if (argument->address && doubt_indirection(line, argument, time))
        return;
    if (!has_surely_ended(&seen) && seen.other && is_range(line, seen.other->kind)) {
        add_place(line, seen.other, value);
        line_add(line, ", but was set with the call for handles and values, not for addresses");
        line_add_site(line, ", at ", argument->set_at);
        line_send(line, is_typed ? JUDGE_DOUBT : JUDGE_DETAIL);
    } else if (doubt(line, &seen, kind, value, false)) {
        return;
    } else if (is_typed && !value) {
        line_add(line, " is NULL");
        line_send(line, JUDGE_DETAIL);
    } else if (is_typed || looks_like_address(value)) {
        line_add(line, " is 0x%jx, which is not a buffer or other object that urlast knows",
                 (uintmax_t)value);
        line_send(line, JUDGE_DETAIL);
    }
}

/* Only local memory is set from no address, apart from a NULL buffer. */
static bool is_local(const struct flight_argument *argument)
{
    if (!argument->size || argument->size == FLIGHT_SET_TO_ADDRESS)
        return false;
    return argument->form == FLIGHT_TAKES_LOCAL ||
           (argument->form == FLIGHT_TAKES_UNKNOWN && !argument->address &&
            argument->size != sizeof(uint64_t));
}

void operands_judge_argument(struct line *line, const struct flight_kernel_facts *kernel,
                             const struct flight_argument *argument, uint64_t time)
{
    name_argument(line, kernel, argument);
    if (argument->size == FLIGHT_SET_TO_ADDRESS) {
        judge_address_argument(line, flight_reveal(argument->value), time,
                               argument->index == FLIGHT_OPERAND);
    } else if (is_local(argument)) {
        line_add(line, " is %ju bytes of local memory", (uintmax_t)argument->size);
        line_send(line, JUDGE_DETAIL);
    } else if (argument->form != FLIGHT_TAKES_VALUE && argument->size == sizeof(uint64_t)) {
        judge_object_argument(line, argument, time);
    }
    line->length = 0;
}

static uint64_t saturated_product(uint64_t left, uint64_t right)
{
    uint64_t product;

    return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}

static void judge_private_memory(struct line *line, const struct flight_kernel_facts *kernel,
                                 const struct flight_range *range)
{
    uint64_t items = 1;

    for (size_t i = 0; range && i < at_most(range->dimensions, 3); i++)
        items = saturated_product(items, range->local[i] ? range->local[i] : 1);

    uint64_t bytes = saturated_product(items, kernel->private_bytes);

    /* Some drivers run a group's items one after another, and so never need this much. */
    if (!line->judge->is_fault || !kernel->private_limit || bytes <= kernel->private_limit)
        return;
    line_add(line,
             "a group of '%.*s' may need %ju bytes of private memory (%ju for each of %ju items), "
             "more than the %ju of a thread's stack",
             FIELD(kernel->name), (uintmax_t)bytes, (uintmax_t)kernel->private_bytes,
             (uintmax_t)items, (uintmax_t)kernel->private_limit);
    line_send(line, JUDGE_DOUBT);
}

void operands_judge_launch(struct line *line, const struct flight_kernel_facts *kernel,
                           const struct flight_argument *arguments, size_t count,
                           const struct flight_range *range, uint64_t time)
{
    uint64_t local = kernel->local_bytes;

    for (size_t i = 0; i < count; i++) {
        operands_judge_argument(line, kernel->name[0] ? kernel : NULL, &arguments[i], time);
        if (is_local(&arguments[i]) && __builtin_add_overflow(local, arguments[i].size, &local))
            local = UINT64_MAX;
    }
    if (kernel->local_limit && local > kernel->local_limit) {
        line_add(line,
                 "'%.*s' needs %ju bytes of local memory, more than the device's limit of %ju",
                 FIELD(kernel->name), (uintmax_t)local, (uintmax_t)kernel->local_limit);
        line_send(line, JUDGE_DOUBT);
    }
    judge_private_memory(line, kernel, range);
}

static void add_sizes(struct line *line, const char *name, const uint64_t sizes[3], size_t count)
{
    line_add(line, ", %s ", name);
    for (size_t i = 0; i < count; i++)
        line_add(line, "%s%ju", i ? " x " : "", (uintmax_t)sizes[i]);
}

void operands_add_range(struct line *line, const struct flight_range *range)
{
    size_t count = at_most(range->dimensions, 3);

    if (count)
        add_sizes(line, range->in_groups ? "grid" : "global size", range->global, count);
    if (count && range->local[0])
        add_sizes(line, range->in_groups ? "block" : "local size", range->local, count);
}
