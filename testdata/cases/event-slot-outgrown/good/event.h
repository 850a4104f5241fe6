#pragma once

struct Touch {
    double x, y, pressure;
    long id;
};

struct Event {
    int type;
    alignas(8) char payload[sizeof(Touch)];
};

Touch *makeTouch(Event &e);
