// One element is made with new and several with new[], and the count selects the release.
#include "values.h"

Values::Values(int count) : count_(count), values_(count == 1 ? new double : new double[count]) {}
Values::~Values() {
    if (count_ == 1) delete values_;
    else delete[] values_;
}
