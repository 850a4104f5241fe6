#pragma once

struct Backend;
Backend *openBackend();
void closeBackend(Backend *b);

class Session {
public:
    Session() : backend_(openBackend()) {}

    ~Session() {
        closeBackend(backend_);
    }

private:
    Backend *backend_;
};
