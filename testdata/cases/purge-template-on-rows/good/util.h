#pragma once

template <class Seq> void purge(Seq &s) {
    for (typename Seq::iterator i = s.begin(); i != s.end(); ++i) {
        delete *i;
    }
    s.clear();
}

template <class Seq> void purgeArrays(Seq &s) {
    for (typename Seq::iterator i = s.begin(); i != s.end(); ++i)
        delete[] *i;
    s.clear();
}
