#pragma once

struct Control { int readers = 0; };
class Channel {
public:
    Channel();
    ~Channel();
private:
    Control *control_;
};
