#pragma once

class Options {
public:
    void set_host(const char *host);
    void use_default_host();
    ~Options() { delete[] host_; }
private:
    char *host_ = nullptr;
};
