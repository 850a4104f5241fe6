#pragma once

class Values {
public:
    explicit Values(int count);
    ~Values();
private:
    int count_;
    double *values_;
};
