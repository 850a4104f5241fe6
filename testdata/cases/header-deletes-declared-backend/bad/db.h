#pragma once

struct Backend;
Backend *openBackend();
void closeBackend(Backend *b);

class Session {
public:
    Session() : backend_(openBackend()) {}

    ~Session() {
        delete backend_; // expect: type-mismatch
    }

private:
    Backend *backend_;
};
