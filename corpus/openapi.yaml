# Sample data: Quayside is not a real platform.
openapi: 3.1.0
info: {title: Quayside API, version: '2.1'}
servers:
- {url: 'https://api.quayside.example/v2'}
paths:
  /projects:
    get:
      operationId: project.list
      tags: [Projects]
      summary: List projects
      description: Newest first, 100 at most a page.
      security:
      - token: ['project:read']
      parameters:
      - name: cursor
        in: query
        schema: {type: string, description: From the previous page.}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Project'}
                  nextCursor: {type: string}
    post:
      operationId: project.create
      tags: [Projects]
      summary: Create a project
      description: The project starts with no deployment.
      security:
      - token: ['project:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string, description: 'Lower-case letters, digits and hyphens.'}
                region:
                  type: string
                  description: Where it runs.
                  enum: [paris, milan, dublin]
                  default: paris
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Project'}
        '409':
          description: Refused.
          x-error-codes: [project_name_taken]
        '402':
          description: Refused.
          x-error-codes: [project_quota_reached]
  /projects/{projectId}:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    get:
      operationId: project.read
      tags: [Projects]
      summary: Get a project
      security:
      - token: ['project:read']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Project'}
        '404':
          description: Refused.
          x-error-codes: [project_not_found]
    patch:
      operationId: project.update
      tags: [Projects]
      summary: Update a project's settings
      description: They apply from the next deployment.
      security:
      - token: ['project:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, description: The new name.}
                buildCommand: {type: string, description: Runs at the root of the repository.}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Project'}
        '409':
          description: Refused.
          x-error-codes: [project_name_taken]
        '422':
          description: Refused.
          x-error-codes: [validation_failed]
    delete:
      operationId: project.delete
      tags: [Projects]
      summary: Delete a project
      description: Its deployments, variables and backups go with it. This cannot be undone.
      security:
      - token: ['project:write']
      parameters:
      - name: confirm
        in: query
        required: true
        schema: {type: string, description: 'The resource''s name, to confirm.'}
      responses:
        '204': {description: Done.}
        '428':
          description: Refused.
          x-error-codes: [confirmation_required]
        '403':
          description: Refused.
          x-error-codes: [rank_too_low]
  /projects/{projectId}/deployments:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    get:
      operationId: deployment.list
      tags: [Deployments]
      summary: List deployments
      security:
      - token: ['deployment:read']
      parameters:
      - name: environment
        in: query
        schema:
          type: string
          description: The environment.
          enum: [preview, production]
          default: production
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Deployment'}
                  nextCursor: {type: string}
        '404':
          description: Refused.
          x-error-codes: [project_not_found]
    post:
      operationId: deployment.create
      tags: [Deployments]
      summary: Create a deployment
      description: Builds a commit, and moves traffic to it once its health check passes.
      security:
      - token: ['deployment:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [commit]
              properties:
                commit: {type: string, description: A commit hash or a branch.}
                environment:
                  type: string
                  description: The environment.
                  enum: [preview, production]
                  default: production
                dryRun: {type: boolean, description: Build without moving traffic., default: false}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Deployment'}
        '409':
          description: Refused.
          x-error-codes: [deployment_in_progress]
        '422':
          description: Refused.
          x-error-codes: [build_failed]
  /projects/{projectId}/deployments/{deploymentId}:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/deploymentId'}
    get:
      operationId: deployment.read
      tags: [Deployments]
      summary: Get a deployment
      description: Its state is queued, building, live, failed or cancelled.
      security:
      - token: ['deployment:read']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Deployment'}
        '404':
          description: Refused.
          x-error-codes: [deployment_not_found]
  /projects/{projectId}/deployments/{deploymentId}/log:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/deploymentId'}
    get:
      operationId: deployment.log
      tags: [Deployments]
      summary: Read a deployment's log
      security:
      - token: ['deployment:read']
      parameters:
      - name: limit
        in: query
        schema: {type: integer, description: The number of lines., default: 200, maximum: 2000}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  lines:
                    type: array
                    items: {type: string}
        '404':
          description: Refused.
          x-error-codes: [deployment_not_found]
  /projects/{projectId}/deployments/{deploymentId}/cancel:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/deploymentId'}
    post:
      operationId: deployment.cancel
      tags: [Deployments]
      summary: Cancel a deployment
      description: Stops a build that is queued or running.
      security:
      - token: ['deployment:write']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Deployment'}
        '409':
          description: Refused.
          x-error-codes: [deployment_not_cancellable]
  /projects/{projectId}/deployments/{deploymentId}/rollback:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/deploymentId'}
    post:
      operationId: deployment.rollback
      tags: [Deployments]
      summary: Roll back to a deployment
      description: Moves traffic back to this earlier deployment, without building again.
      security:
      - token: ['deployment:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string, description: Shown in the project's history.}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Deployment'}
        '404':
          description: Refused.
          x-error-codes: [deployment_not_found]
        '410':
          description: Refused.
          x-error-codes: [rollback_target_expired]
  /projects/{projectId}/variables:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    get:
      operationId: variable.list
      tags: [Variables]
      summary: List environment variables
      security:
      - token: ['variable:read']
      parameters:
      - name: environment
        in: query
        schema:
          type: string
          description: The environment.
          enum: [preview, production]
          default: production
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Variable'}
                  nextCursor: {type: string}
        '404':
          description: Refused.
          x-error-codes: [project_not_found]
  /projects/{projectId}/variables/{name}:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/name'}
    put:
      operationId: variable.set
      tags: [Variables]
      summary: Set an environment variable
      description: It takes effect at the next deployment.
      security:
      - token: ['variable:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [value]
              properties:
                value: {type: string, description: At most 32 KB.}
                secret: {type: boolean, description: Hide the value from now on., default: false}
                environment:
                  type: string
                  description: The environment.
                  enum: [preview, production]
                  default: production
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Variable'}
        '422':
          description: Refused.
          x-error-codes: [variable_name_invalid]
    delete:
      operationId: variable.delete
      tags: [Variables]
      summary: Delete an environment variable
      security:
      - token: ['variable:write']
      parameters:
      - name: environment
        in: query
        schema:
          type: string
          description: The environment.
          enum: [preview, production]
          default: production
      responses:
        '204': {description: Done.}
        '404':
          description: Refused.
          x-error-codes: [variable_not_found]
  /projects/{projectId}/domains:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    get:
      operationId: domain.list
      tags: [Domains]
      summary: List custom domains
      security:
      - token: ['domain:read']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Domain'}
                  nextCursor: {type: string}
        '404':
          description: Refused.
          x-error-codes: [project_not_found]
    post:
      operationId: domain.create
      tags: [Domains]
      summary: Add a custom domain
      description: It serves traffic once it is verified.
      security:
      - token: ['domain:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [hostname]
              properties:
                hostname: {type: string, description: Such as www.example.com.}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Domain'}
        '409':
          description: Refused.
          x-error-codes: [domain_already_attached]
  /projects/{projectId}/domains/{hostname}/verify:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/hostname'}
    post:
      operationId: domain.verify
      tags: [Domains]
      summary: Verify a domain
      description: Checks its DNS record, then issues a TLS certificate.
      security:
      - token: ['domain:write']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Domain'}
        '412':
          description: Refused.
          x-error-codes: [domain_not_verified]
  /projects/{projectId}/domains/{hostname}:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/hostname'}
    delete:
      operationId: domain.delete
      tags: [Domains]
      summary: Remove a custom domain
      security:
      - token: ['domain:write']
      parameters:
      - name: confirm
        in: query
        required: true
        schema: {type: string, description: 'The resource''s name, to confirm.'}
      responses:
        '204': {description: Done.}
        '428':
          description: Refused.
          x-error-codes: [confirmation_required]
  /projects/{projectId}/backups:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    get:
      operationId: backup.list
      tags: [Backups]
      summary: List database backups
      description: One is taken each night.
      security:
      - token: ['backup:read']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Backup'}
                  nextCursor: {type: string}
        '404':
          description: Refused.
          x-error-codes: [project_not_found]
  /projects/{projectId}/backups/{backupId}/restore:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    - {$ref: '#/components/parameters/backupId'}
    post:
      operationId: backup.restore
      tags: [Backups]
      summary: Restore a database backup
      description: Everything written since the backup is lost.
      security:
      - token: ['backup:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [confirm]
              properties:
                confirm: {type: string, description: 'The resource''s name, to confirm.'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Backup'}
        '404':
          description: Refused.
          x-error-codes: [backup_not_found]
        '428':
          description: Refused.
          x-error-codes: [confirmation_required]
  /projects/{projectId}/members:
    parameters:
    - {$ref: '#/components/parameters/projectId'}
    get:
      operationId: member.list
      tags: [Members]
      summary: List a project's members
      security:
      - token: ['member:read']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Member'}
                  nextCursor: {type: string}
        '404':
          description: Refused.
          x-error-codes: [project_not_found]
    post:
      operationId: member.invite
      tags: [Members]
      summary: Invite a member
      description: The invitation lasts seven days.
      security:
      - token: ['member:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: {type: string, description: Where to send it.}
                rank:
                  type: string
                  description: What they may do.
                  enum: [viewer, developer, owner]
                  default: developer
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Member'}
        '403':
          description: Refused.
          x-error-codes: [rank_too_low]
  /tokens:
    get:
      operationId: token.list
      tags: [Tokens]
      summary: List your access tokens
      security:
      - token: ['token:read']
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {$ref: '#/components/schemas/Token'}
                  nextCursor: {type: string}
        '401':
          description: Refused.
          x-error-codes: [unauthenticated]
    post:
      operationId: token.create
      tags: [Tokens]
      summary: Create an access token
      description: The secret is shown once.
      security:
      - token: ['token:write']
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, scopes]
              properties:
                name: {type: string, description: What it is for.}
                scopes:
                  type: array
                  items: {type: string}
                  description: What it may do.
                days: {type: integer, description: Days until it expires., default: 90, maximum: 365}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Token'}
        '403':
          description: Refused.
          x-error-codes: [scope_missing]
  /tokens/{tokenId}:
    parameters:
    - {$ref: '#/components/parameters/tokenId'}
    delete:
      operationId: token.revoke
      tags: [Tokens]
      summary: Revoke an access token
      description: The next call with it is refused.
      security:
      - token: ['token:write']
      responses:
        '204': {description: Done.}
        '404':
          description: Refused.
          x-error-codes: [token_not_found]
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    projectId:
      name: projectId
      in: path
      required: true
      schema: {type: string}
    deploymentId:
      name: deploymentId
      in: path
      required: true
      schema: {type: string}
    name:
      name: name
      in: path
      required: true
      schema: {type: string}
    hostname:
      name: hostname
      in: path
      required: true
      schema: {type: string}
    backupId:
      name: backupId
      in: path
      required: true
      schema: {type: string}
    tokenId:
      name: tokenId
      in: path
      required: true
      schema: {type: string}
  schemas:
    Project:
      type: object
      description: An application, with its deployments, variables and domains.
      properties:
        id: {type: string}
        name: {type: string}
        region: {type: string}
        createdAt: {type: string}
    Deployment:
      type: object
      description: One build of a commit, and the service that runs it.
      properties:
        id: {type: string}
        state: {type: string}
        commit: {type: string}
        environment: {type: string}
        url: {type: string}
    Variable:
      type: object
      description: An environment variable. A secret's value is never returned.
      properties:
        name: {type: string}
        environment: {type: string}
        secret: {type: boolean}
    Domain:
      type: object
      description: A custom host name that serves a project.
      properties:
        hostname: {type: string}
        verified: {type: boolean}
        cnameTarget: {type: string}
    Backup:
      type: object
      description: A snapshot of a project's database.
      properties:
        id: {type: string}
        takenAt: {type: string}
        bytes: {type: integer}
    Token:
      type: object
      description: A personal access token, without its secret.
      properties:
        id: {type: string}
        name: {type: string}
        scopes: {type: array}
        expiresAt: {type: string}
    Member:
      type: object
      description: A person's rank on a project.
      properties:
        email: {type: string}
        rank: {type: string}
