#pragma once

struct Plugin {
    virtual ~Plugin() {}
    virtual const char *describe() const = 0;
};
Plugin *make_echo();
void print_plugin(const Plugin &plugin);
