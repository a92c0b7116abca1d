# Sample data: Quayside is not a real platform.
errors:
- code: unauthenticated
  status: 401
  cause: The request has no token, or one that has expired or been revoked.
  next: Create a token with token.create, then send it as a Bearer header.
- code: scope_missing
  status: 403
  cause: The token lacks a scope that this operation needs.
  next: Call token.list to see its scopes, then token.create with the missing one.
- code: rank_too_low
  status: 403
  cause: Your rank on the project is below the operation's minimum.
  next: Call member.list to find an owner who can raise it.
- code: rate_limited
  status: 429
  cause: More than 600 calls were made with this token in a minute.
  next: Wait for the seconds in Retry-After, then repeat the call.
- code: validation_failed
  status: 422
  cause: A field is missing or has the wrong type; details lists each one.
  next: Correct those fields and repeat the call.
- code: confirmation_required
  status: 428
  cause: This operation cannot be undone, and no confirmation was sent.
  next: Repeat the call with confirm set to the resource's name.
- code: project_not_found
  status: 404
  cause: No project has this id, or you are not one of its members.
  next: Call project.list for the ids that you can use.
- code: project_name_taken
  status: 409
  cause: Another project in the organisation has this name.
  next: Call project.create again with another name.
- code: project_quota_reached
  status: 402
  cause: The plan's number of projects is used up.
  next: Free one with project.delete, or change plan.
- code: deployment_not_found
  status: 404
  cause: This project has no deployment with that id.
  next: Call deployment.list for its deployments.
- code: deployment_in_progress
  status: 409
  cause: Another deployment of this environment is still building.
  next: Wait for it with deployment.read, or stop it with deployment.cancel.
- code: deployment_not_cancellable
  status: 409
  cause: The deployment has already finished.
  next: Use deployment.rollback to return to an earlier one.
- code: build_failed
  status: 422
  cause: The build command ended with a non-zero status.
  next: Call deployment.log and read the last lines.
- code: rollback_target_expired
  status: 410
  cause: The target's image was removed after 30 days.
  next: Call deployment.create with that deployment's commit.
- code: variable_name_invalid
  status: 422
  cause: A variable's name may hold only capitals, digits and underscores.
  next: Call variable.set again with a name such as DATABASE_URL.
- code: variable_not_found
  status: 404
  cause: This environment has no variable of that name.
  next: Call variable.list for its variables.
- code: domain_already_attached
  status: 409
  cause: The host name already belongs to a project.
  next: Remove it there with domain.delete first.
- code: domain_not_verified
  status: 412
  cause: The domain's DNS record was not found.
  next: Add the CNAME record that domain.list shows, then call domain.verify.
- code: backup_not_found
  status: 404
  cause: No backup has this id. Backups are kept for 14 days.
  next: Call backup.list for those that remain.
- code: token_not_found
  status: 404
  cause: You have no token with this id.
  next: Call token.list for your tokens.
