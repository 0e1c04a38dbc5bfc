/** The whole pipeline on an emulated fabric, and its live view. */
@NullMarked
package io.fabrictwin.app.demo;

import org.jspecify.annotations.NullMarked;
