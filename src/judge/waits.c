#include "judge/waits.h"

enum { MOST_FOLLOWED = 96, MOST_GATES = 3 };

/* The commands that must end first, as they are found; and the events that have been told of. */
struct search {
    const struct flight_command *commands[MOST_FOLLOWED];
    size_t count;
    const struct flight_object *gates[MOST_GATES];
    size_t gate_count;
};

static bool is_ours(const struct line *line, const struct flight_head *head)
{
    return head->backend == line->backend->head.backend;
}

static void follow(struct search *search, const struct flight_command *command)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->commands[i] == command)
            return;
    if (search->count < MOST_FOLLOWED)
        search->commands[search->count++] = command;
}

static void follow_queue(struct line *line, struct search *search, const uint64_t *hidden_queue,
                         uint64_t time)
{
    VIEW_EACH (&line->judge->view, FLIGHT_COMMAND, flight_command, command)
        if (is_ours(line, &command->head) && command->time <= time &&
            (!hidden_queue || command->queue == *hidden_queue))
            follow(search, command);
}

/* A gate is an event that only the program can complete. Returns it if it is still shut. */
static const struct flight_object *find_gate(struct line *line, uint64_t hidden, uint64_t time)
{
    const struct flight_object *event =
        view_find(&line->judge->view, line->backend, 0, flight_reveal(hidden), time).living;

    return event && event->flags & (FLIGHT_UNSET | FLIGHT_FAILED) ? event : NULL;
}

static void add_gate(struct line *line, const struct flight_object *gate)
{
    line_add(line, "a user event that %s",
             gate->flags & FLIGHT_UNSET ? "has not been set" : "was set to an error");
    line_add_site(line, ", made at ", gate->made_at);
    if (gate->ended && gate->flags & FLIGHT_UNSET) {
        line_add(line, "; it can never be set, since it was released");
        line_add_site(line, " at ", gate->released_at);
    }
}

static void tell_gate(struct line *line, struct search *search, const struct flight_object *gate,
                      const struct flight_command *waiter)
{
    for (size_t i = 0; i < search->gate_count; i++)
        if (search->gates[i] == gate)
            return;
    if (search->gate_count == MOST_GATES)
        return;
    search->gates[search->gate_count++] = gate;
    if (waiter)
        line_add(line, "%.*s, which waits for ", FIELD(waiter->call));
    add_gate(line, gate);
    line_send(line, JUDGE_AWAITS);
}

static void follow_event(struct line *line, struct search *search, uint64_t hidden, uint64_t time,
                         const struct flight_command *waiter)
{
    const struct flight_object *gate = find_gate(line, hidden, time);
    const struct flight_command *newest = NULL;

    if (gate) {
        tell_gate(line, search, gate, waiter);
        return;
    }
    VIEW_EACH (&line->judge->view, FLIGHT_COMMAND, flight_command, command)
        if (is_ours(line, &command->head) && hidden && command->event == hidden &&
            command->time <= time && (!newest || command->time > newest->time))
            newest = command;
    if (newest)
        follow(search, newest);
}

static void follow_all(struct line *line, struct search *search, const struct wait *wait)
{
    uint64_t queue = flight_hide(wait->queue);

    for (size_t i = 0; i < wait->event_count; i++)
        follow_event(line, search, wait->events[i], wait->time, NULL);
    if (wait->has_queue || !wait->has_events)
        follow_queue(line, search, wait->has_queue ? &queue : NULL, wait->time);
    for (size_t next = 0; next < search->count; next++) {
        const struct flight_command *command = search->commands[next];

        for (size_t i = 0; i < at_most(command->wait_count, FLIGHT_LIST); i++)
            follow_event(line, search, command->waits[i], command->time, command);
        if (!command->is_unordered)
            follow_queue(line, search, &command->queue, command->time);
    }
}

static bool tell_fork(struct line *line, const struct wait *wait)
{
    struct view *view = &line->judge->view;
    const struct flight_object *queue =
        wait->has_queue ? view_find(view, line->backend, 0, wait->queue, wait->time).living : NULL;
    bool is_forked = false;

    VIEW_EACH (view, FLIGHT_OBJECT, flight_object, object)
        is_forked |= is_ours(line, &object->head) && object->flags & FLIGHT_INHERITED;
    if (!is_forked)
        return false;
    if (queue && queue->flags & FLIGHT_INHERITED) {
        line_add_object(line, queue);
        line_add(line, " from before a fork");
        line_add_site(line, ", made at ", queue->made_at);
    } else {
        line_add(line, "a driver that was started before a fork");
    }
    line_add(line, "; a child has none of the driver's threads");
    line_send(line, JUDGE_AWAITS);
    return true;
}

/* Transfers end soon, so the oldest launch is the likeliest to be holding the others up. */
static void tell_oldest(struct line *line, const struct search *search)
{
    const struct flight_command *oldest = NULL;

    for (size_t i = 0; i < search->count; i++) {
        const struct flight_command *command = search->commands[i];
        bool is_launch = command->kernel.name[0], was_launch = oldest && oldest->kernel.name[0];

        if (!oldest || (is_launch != was_launch ? is_launch : command->time < oldest->time))
            oldest = command;
    }
    if (!oldest)
        return;
    if (oldest->kernel.name[0])
        line_add(line, "kernel '%.*s'", FIELD(oldest->kernel.name));
    else
        line_add(line, "%.*s", FIELD(oldest->call));
    line_add_site(line, " from ", oldest->caller);
    if (search->count > 1)
        line_add(line, ", and other commands; one of them");
    else
        line_add(line, ", which");
    line_add(line, " may still be running");
    line_send(line, JUDGE_AWAITS);
}

void waits_judge(struct line *line, const struct wait *wait)
{
    struct search search = {0};

    if (wait->callback) {
        line_add(line, "the driver, from inside a callback; a call that blocks there can hold up "
                       "the very thread that must finish the work");
        line_send(line, JUDGE_AWAITS);
    }

    bool is_forked = tell_fork(line, wait);

    follow_all(line, &search, wait);
    if (!search.gate_count && !wait->callback && !is_forked)
        tell_oldest(line, &search);
}

void waits_judge_command(struct line *line, const struct flight_command *command)
{
    for (size_t i = 0; i < at_most(command->wait_count, FLIGHT_LIST); i++) {
        const struct flight_object *gate = find_gate(line, command->waits[i], command->time);

        if (gate) {
            add_gate(line, gate);
            line_send(line, JUDGE_AWAITS);
        }
    }
}
