/** The config file. */
@NullMarked
package io.fabrictwin.app.config;

import org.jspecify.annotations.NullMarked;
