"""Comments on course work, and the requests for help that learners make with them."""
