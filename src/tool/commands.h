/* Each command gets the arguments from its own name on, and returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

int command_run(int argc, char **argv);
int command_sweep(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_list(int argc, char **argv);

#endif
