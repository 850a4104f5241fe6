#pragma once

struct Touch {
    double x, y, pressure;
    long id;
};

struct Event {
    int type;
    alignas(8) char payload[24];
};

Touch *makeTouch(Event &e);
